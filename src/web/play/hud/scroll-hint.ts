/** Gives the class `more` to an element that can be scrolled further down, since a phone shows no scroll bar. */
export function hintAtMore(element: HTMLElement): void {
  element.classList.toggle("more", element.scrollHeight - element.scrollTop - element.clientHeight > 4);
}
