// Draws a Vue component with `v-model`. Its state is whatever the library last wrote to the model.
import { createApp, ref } from 'vue';
import { chosenOptions, labelled, searchRemotely } from './page.js';

/** `render` is given the field, the properties that bind the model, and a list of options that can be searched. */
export function modelled(render, install) {
  return (element, field) => {
    const value = ref(field.value);
    const options = ref(field.search === 'remote' ? chosenOptions(field, field.value) : field.options);
    const search = async (query) => (options.value = await searchRemotely(field, query));
    const model = () => ({ modelValue: value.value, 'onUpdate:modelValue': (next) => (value.value = next) });
    const app = createApp(() => render(field, model(), { options: options.value, search }));
    install?.(app);
    app.mount(labelled(element, field));
    return () => JSON.parse(JSON.stringify(value.value ?? null));
  };
}
