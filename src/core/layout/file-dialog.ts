// Whether a window is a toolkit's file dialog. A path may be typed only into one, so a single sign is never enough.
import { gap } from '../geometry.ts';
import type { Item, Look } from '../look/look.ts';
import { isOneOf, mentions, type WordTest } from '../select/mentions.ts';

export interface FileDialog {
  /** Answering it would overwrite the file. */
  readonly saves: boolean;
  /** The label of the field for a file's name. GTK has none: its field opens on Ctrl+L. */
  readonly nameLabel: Item | undefined;
}

const isCancel = isOneOf(
  `cancel, abbrechen, annuler, cancelar, annulla, annuleren, отмена, отменить, 취소, キャンセル, 取消`,
);
const isNameLabel =
  isOneOf(`file name, file names, dateiname, dateinamen, nom du fichier, nom de fichier, nombre de archivo,
  nombre del archivo, nome file, nome do arquivo, bestandsnaam, имя файла, 파일 이름, ファイル名, 文件名`);
const isTypeLabel =
  isOneOf(`files of type, save as type, dateityp, dateien des typs, fichiers de type, type de fichiers,
  archivos de tipo, tipo file, тип файлов, типы файлов, 파일 형식, ファイルの種類, 文件类型`);
const isFolderLabel =
  isOneOf(`look in, save in, directory, suchen in, verzeichnis, voir dans, regarder dans, repertoire,
  buscar en, directorio, cerca in, папка, каталог, 찾는 위치, 다음에서 찾기, ファイルの場所, アドレス, 查找范围`);
/** What Windows has had in place of those two labels since Vista. */
const isShellCommand = mentions(`organize, organise, new folder, organisieren, neuer ordner, organiser, nouveau dossier,
  organizar, nueva carpeta, упорядочить, 구성, 새 폴더, 整理, 新しいフォルダー, 组织, 新建文件夹`);
const isPlace = mentions(`recent, home, desktop, other locations, zuletzt verwendet, personlicher ordner, schreibtisch,
  andere orte, recents, dossier personnel, bureau, autres emplacements, recientes, carpeta personal, escritorio,
  otras ubicaciones, 최근, 홈, 바탕 화면, 다른 위치, 最近開いたファイル, ホーム, デスクトップ, 他の場所`);
const isGtkPlace = mentions(
  `other locations, andere orte, autres emplacements, otras ubicaciones, 다른 위치, 他の場所`,
);
const isColumn = mentions(
  `size, modified, accessed, große, geandert, taille, modifie, tamano, modificado, 크기, 수정, サイズ, 更新日時`,
);
const SAVE = `save, save as, export*, speichern*, enregistrer, guardar, salva*, opslaan, сохран*, 저장, 내보내기, 保存, 另存为`;
const [isSaveCaption, mentionsSave] = [isOneOf(`${SAVE}, save in, save as type`), mentions(SAVE)];
const mentionsOpen = mentions('open, load, import, offnen, ouvrir, abrir, apri, открыть, 열기, 開く, 打开');

/** The class of every dialog box on Windows. */
const WINDOWS_DIALOG = '#32770';
/** In heights of a button: Cancel and the button that accepts are nearer to each other. */
const BUTTON_REACH = 5;

function isForSaving({ window, items }: Look): boolean {
  const cancels = items.flatMap(({ name, bounds }) => (bounds && isCancel(name) ? [bounds] : []));
  // A file or a folder in the list may be called "Export" too.
  const isSaveButton = ({ role, name, bounds }: Item): boolean =>
    isSaveCaption(name) &&
    (role === 'button' ||
      cancels.some(
        (cancel) =>
          bounds &&
          (gap(cancel, bounds) < BUTTON_REACH * cancel.height || Math.abs(cancel.y - bounds.y) < cancel.height / 2),
      ));
  return items.some(isSaveButton) || (mentionsSave(window.title) && !mentionsOpen(window.title));
}

export function fileDialogIn(look: Look): FileDialog | undefined {
  const { window, items } = look;
  const count = (test: WordTest): number => items.filter(({ name }) => test(name)).length;
  const nameLabel = items.findLast(({ role, name }) => (role === 'text' || role === 'control') && isNameLabel(name));
  const isDeclared = items.some(({ nativeRole }) => nativeRole === 'file chooser');
  const isOfWindows = window.appNames.includes(WINDOWS_DIALOG) && count(isShellCommand) > 0;
  const isLabelled = nameLabel && (isOfWindows || (count(isTypeLabel) > 0 && count(isFolderLabel) > 0));
  const isOfGtk = count(isGtkPlace) > 0 && count(isPlace) > 1 && count(isColumn) > 0;
  if (!isDeclared && !((isLabelled || isOfGtk) && count(isCancel) > 0)) return undefined;
  return { saves: isForSaving(look), nameLabel: isLabelled ? nameLabel : undefined };
}
