// Roles, by WAI-ARIA 1.2 and its mapping of HTML (https://www.w3.org/TR/html-aam-1.0/).
import { setOf } from '../dom/strings.js';
import { askWidgets } from './adapters.js';

export const TEXT_ENTRY_ROLES = setOf('textbox searchbox combobox spinbutton');
export const TOGGLE_ROLES = setOf('checkbox radio switch menuitemcheckbox menuitemradio');
export const FIELD_ROLES = new Set([...TEXT_ENTRY_ROLES, 'slider', 'listbox']);
export const NAMED_BY_CONTENT = new Set([
  ...TOGGLE_ROLES,
  ...setOf('button link menuitem option tab treeitem heading clickable'),
]);
export const CONTROL_ROLES = new Set([
  ...FIELD_ROLES,
  ...TOGGLE_ROLES,
  ...setOf('button link menuitem option tab treeitem clickable'),
]);
export const ROW_ROLES = setOf('row listitem article item');
export const CELL_ROLES = setOf('cell gridcell columnheader rowheader');
export const DIALOG_ROLES = setOf('dialog alertdialog');

/** Roles that say nothing to a reader of the snapshot: their content is listed in their place. */
const SILENT = setOf(
  'none presentation generic paragraph rowgroup caption code emphasis strong deletion insertion subscript superscript time term definition blockquote document separator mark',
);
const OTHER_ROLES = setOf(
  'alert application banner complementary contentinfo feed figure form grid group img list log main marquee math menu menubar meter navigation note progressbar radiogroup region search status table tablist tabpanel timer toolbar tooltip tree treegrid',
);
const KNOWN = new Set([...CONTROL_ROLES, ...ROW_ROLES, ...CELL_ROLES, ...DIALOG_ROLES, ...OTHER_ROLES, 'heading']);
KNOWN.delete('item');
KNOWN.delete('clickable');

const OWN_ROLES = setOf('item clickable iframe canvas video audio');

/** @type {(role: string) => boolean} */
export const isListedRole = role => KNOWN.has(role) || OWN_ROLES.has(role);

const ROLE_OF_TAG = new Map(
  Object.entries({
    article: 'article',
    aside: 'complementary',
    button: 'button',
    dialog: 'dialog',
    fieldset: 'group',
    figure: 'figure',
    form: 'form',
    frame: 'iframe',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    iframe: 'iframe',
    li: 'listitem',
    main: 'main',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    option: 'option',
    output: 'status',
    progress: 'progressbar',
    search: 'search',
    section: 'region',
    summary: 'button',
    table: 'table',
    textarea: 'textbox',
    tr: 'row',
    ul: 'list',
    video: 'video',
    audio: 'audio',
  }),
);

const ROLE_OF_INPUT = new Map(
  Object.entries({
    button: 'button',
    checkbox: 'checkbox',
    file: 'button',
    hidden: '',
    image: 'button',
    number: 'spinbutton',
    radio: 'radio',
    range: 'slider',
    reset: 'button',
    search: 'searchbox',
    submit: 'button',
  }),
);

/** @type {(element: Element) => boolean} */
export const isEditingHost = element =>
  element instanceof HTMLElement &&
  element.isContentEditable &&
  // In design mode the root is editable too.
  (element === document.body || (element !== document.documentElement && !element.parentElement?.isContentEditable));

/** @type {(element: Element) => boolean} */
export const hasEditContext = element =>
  Boolean(/** @type {any} */ (element).editContext) && element.localName !== 'form';

/** Without a scope, a header among cells of data is their row's. An empty corner is no data. @type {(header: Element) => boolean} */
const headsItsRow = header =>
  header.getAttribute('scope')?.startsWith('row') ??
  (!header.closest('thead') && Boolean(header.parentElement?.querySelector(':scope > td:not(:empty)')));

/** @type {(element: Element) => string} */
function implicitRole(element) {
  const tag = element.localName;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
    case 'img':
      return element.getAttribute('alt') === '' ? '' : 'img';
    case 'svg':
      return 'img';
    case 'input': {
      const { type, list } = /** @type {HTMLInputElement} */ (element);
      return list && type !== 'range' ? 'combobox' : (ROLE_OF_INPUT.get(type) ?? 'textbox');
    }
    case 'select': {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (element);
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'th':
      return headsItsRow(element) ? 'rowheader' : 'columnheader';
    case 'td':
      return element.closest('table')?.getAttribute('role')?.endsWith('grid') ? 'gridcell' : 'cell';
    case 'canvas':
      return hasEditContext(element) ? 'textbox' : tag;
    case 'header':
    case 'footer':
      if (element.parentElement?.closest('article, aside, main, nav, section, dialog, [role=dialog]')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'body':
      return isEditingHost(element) ? 'textbox' : '';
    default:
      if (element.hasAttribute('contenteditable') && !ROLE_OF_TAG.has(tag) && isEditingHost(element)) return 'textbox';
      return ROLE_OF_TAG.get(tag) ?? askWidgets('roleOf', element) ?? '';
  }
}

/** "" for an element that has no role worth listing. @type {(element: Element) => string} */
export function roleOf(element) {
  const written = element.getAttribute('role');
  const implicit = implicitRole(element);
  if (!written || implicit === 'iframe') return implicit;
  for (const role of written.toLowerCase().replace('image', 'img').split(/\s+/)) {
    if (KNOWN.has(role)) return role;
    // What takes the focus cannot be presentational.
    if (SILENT.has(role)) return CONTROL_ROLES.has(implicit) ? implicit : '';
  }
  return implicit;
}
