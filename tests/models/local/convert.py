"""Converts a SmolLM2 or SmolVLM model from Hugging Face to GGUF. Usage: convert.py REPOSITORY FOLDER OUTPUT

A SmolVLM model's picture encoder is written to FOLDER/mmproj.gguf.
llama.cpp's own converter needs PyTorch and is not in its binary packages; this needs only gguf and huggingface_hub.
"""
import json
import sys

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

repository, folder, output = sys.argv[1:]


def fetch(name):
    return hf_hub_download(repository, name, local_dir=folder)


def read(name):
    with open(fetch(name), encoding="utf-8") as file:
        return json.load(file)


def read_tensors():
    data = np.memmap(fetch("model.safetensors"), mode="r")
    start = 8 + int(data[:8].view("<u8")[0])
    tensors = json.loads(data[8:start].tobytes())
    tensors.pop("__metadata__", None)
    for name, tensor in tensors.items():
        assert tensor["dtype"] == "BF16", f"{name} is {tensor['dtype']}"
        first, last = tensor["data_offsets"]
        values = (np.asarray(data[start + first : start + last]).view("<u2").astype("<u4") << 16).view("<f4")
        yield name.replace("text_model.", ""), values.reshape(tensor["shape"])


def is_for_pictures(name):
    return "vision_model" in name or "connector" in name


def add_tensor(writer, names, name, values):
    is_matrix = values.ndim == 2 and "position_embedding" not in name
    kind = gguf.GGMLQuantizationType.Q8_0 if is_matrix else gguf.GGMLQuantizationType.F32
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), gguf.quantize(values, kind), raw_dtype=kind)


def save(writer):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert_picture_encoder(whole):
    vision = whole["vision_config"]
    # The config leaves out the values that are SigLIP's defaults.
    blocks = vision.get("num_hidden_layers", 12)
    writer = gguf.GGUFWriter(f"{folder}/mmproj.gguf", "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type("idefics3")
    writer.add_vision_projection_dim(whole["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(whole["scale_factor"])
    writer.add_vision_image_size(vision["image_size"])
    writer.add_vision_preproc_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision.get("intermediate_size", 3072))
    writer.add_vision_block_count(blocks)
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(1e-6)
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, blocks)
    for name, values in read_tensors():
        if is_for_pictures(name):
            add_tensor(writer, names, name, values)
    save(writer)


config, tokenizer = read("config.json"), read("tokenizer.json")
if "vision_config" in config:
    convert_picture_encoder(config)
    config = config["text_config"]
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
writer = gguf.GGUFWriter(output, "llama")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
vocabulary = sorted(ids, key=ids.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(vocabulary)
writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in vocabulary])
writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]])
marks = read("tokenizer_config.json")
writer.add_bos_token_id(ids[marks["bos_token"]])
writer.add_eos_token_id(ids[marks["eos_token"]])
writer.add_add_bos_token(False)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, values in read_tensors():
    if is_for_pictures(name):
        continue
    # The two libraries pair the rotary dimensions differently.
    count = heads if "q_proj" in name else kv_heads if "k_proj" in name else 0
    if count:
        values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
    add_tensor(writer, names, name, values)
save(writer)
