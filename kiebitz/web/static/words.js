// The page's own words, in the language that it shows.

export const LANGUAGES = [
  ["en", "English"],
  ["de", "Deutsch"],
  ["nl", "Nederlands"],
];
export let words = null;

export function useWords(language, vocabulary) {
  words = vocabulary;
  document.documentElement.lang = language;
}

export function t(key, values = {}) {
  return words.ui[key].replace(/{(\w+)}/g, (_, gap) => values[gap]);
}

export function listed(names) {
  return new Intl.ListFormat(document.documentElement.lang).format(names);
}
