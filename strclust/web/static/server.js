// Talking to the server, which renders all the HTML, and putting its parts on the page.

const tab = (sessionStorage.tab ??= crypto.randomUUID());
const MESSAGE_MS = 4000;
let fading;

export const byId = (id) => document.getElementById(id);

export function say(text, refused = false) {
  const message = byId("message");
  message.textContent = text;
  message.classList.toggle("refused", refused);
  clearTimeout(fading);
  fading = setTimeout(() => message.replaceChildren(), MESSAGE_MS * (refused ? 3 : 1) + 30 * text.length);
}

export async function request(address, options = {}) {
  const response = await fetch(address, { ...options, headers: { "X-Tab": tab } }).catch(() => null);
  if (!response || response.status === 403) {
    throw new Error("strclust review has stopped. Earlier decisions are saved: start it again to go on.");
  }
  if (!response.ok && ![409, 422].includes(response.status)) {
    throw new Error(`The server could not do that (${response.status}). Its terminal may say why.`);
  }
  return response;
}

export async function fetchPage(address) {
  const response = await request(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(page.querySelector(".lead").textContent);
  return page;
}

// Put `fresh` in the place of `old`, keeping what is unfolded and, as nearly as can be, the focus.
export function replace(old, fresh) {
  const active = old.contains(document.activeElement) ? document.activeElement : null;
  const twin = (element) => {
    if (element === old) return fresh;
    if (element.id) return fresh.querySelector(`#${element.id}`);
    const [before, after] = [old, fresh].map((part) => [...part.querySelectorAll(element.localName)]);
    return before.length === after.length ? after[before.indexOf(element)] : null;
  };
  for (const folded of old.querySelectorAll("details")) twin(folded)?.toggleAttribute("open", folded.open);
  const focus = active && (twin(active) ?? (fresh.matches("[tabindex]") ? fresh : fresh.querySelector("h1")));
  for (const state of ["current", "picked"]) fresh.classList.toggle(state, old.classList.contains(state));
  old.replaceWith(fresh);
  focus?.focus({ preventScroll: true });
  return fresh;
}

// Post a form. The outcome has what the server replied, and whether it was `done` or the page `outdated`.
export async function post(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  const response = await request(form.action, { method: "POST", body });
  const reply = await response.json();
  say(reply.message, !response.ok);
  return { ...reply, done: response.ok, outdated: response.status === 409 };
}
