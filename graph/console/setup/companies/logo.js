/** Choosing a company's logo. */

/** @import { RecordForm } from "../../ui/forms/record-form.js" */
import { button } from "../../ui/controls.js";
import { draw, h } from "../../ui/dom.js";

const LARGEST_BYTES = 2_000_000;

/** @param {File} file @returns {Promise<string>} */
const inBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** On a canvas, since the Content-Security-Policy lets no image come from data. @param {string} encoded */
async function picture(encoded) {
  const image = await createImageBitmap(
    new Blob([Uint8Array.from(atob(encoded), (each) => each.charCodeAt(0))]),
  );
  const { width, height } = image;
  const canvas = h("canvas", { class: "logo", role: "img", "aria-label": "The logo", width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas;
}

/** @param {RecordForm} form */
export function logoField(form) {
  const shown = h("div", "actions");
  const picker = h("input", { type: "file", accept: "image/png,image/jpeg", onchange: choose });

  /** @param {string | null} logo */
  async function use(logo) {
    const remove = () => {
      picker.value = "";
      picker.focus();
      return use(null);
    };
    draw(shown, logo && [await picture(logo), button("Remove logo", remove, "quiet")]);
    form.draft.logo = logo;
  }

  async function choose() {
    const file = picker.files?.[0];
    const isTooLarge = file && file.size > LARGEST_BYTES;
    picker.setCustomValidity(isTooLarge ? "Choose a file of 2 MB at most." : "");
    if (file && !isTooLarge)
      await inBase64(file)
        .then(use)
        .catch(() => picker.setCustomValidity("This is no PNG or JPEG image, or it is damaged."));
    picker.reportValidity();
  }

  if (form.draft.logo) use(form.draft.logo);
  return h("div", "stack", form.add("logo", "Logo", picker, "A PNG or JPEG file of up to 2 MB."), shown);
}
