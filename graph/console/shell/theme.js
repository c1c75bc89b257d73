/** Light or dark. The system decides until the user does. */

const NAME = "batchwright.theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");

const systemTheme = () => (systemDark.matches ? "dark" : "light");

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(NAME) ?? "";
}

export function switchTheme() {
  const wanted = (localStorage.getItem(NAME) ?? systemTheme()) === "dark" ? "light" : "dark";
  if (wanted === systemTheme()) localStorage.removeItem(NAME);
  else localStorage.setItem(NAME, wanted);
  applyTheme();
}
