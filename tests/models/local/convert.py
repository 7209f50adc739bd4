"""Converts a SmolLM2 model from Hugging Face to GGUF. Usage: convert.py REPOSITORY FOLDER OUTPUT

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


config, tokenizer = read("config.json"), read("tokenizer.json")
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

vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(vocabulary)
writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in vocabulary])
writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)

data = np.memmap(fetch("model.safetensors"), mode="r")
start = 8 + int(data[:8].view("<u8")[0])
tensors = json.loads(data[8:start].tobytes())
tensors.pop("__metadata__", None)
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in tensors.items():
    assert tensor["dtype"] == "BF16", f"{name} is {tensor['dtype']}"
    first, last = tensor["data_offsets"]
    values = (np.asarray(data[start + first : start + last]).view("<u2").astype("<u4") << 16).view("<f4")
    values = values.reshape(tensor["shape"])
    # The two libraries pair the rotary dimensions differently.
    count = heads if "q_proj" in name else kv_heads if "k_proj" in name else 0
    if count:
        values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
    kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(values, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
