// What is no part of an app, although the app has opened it.
import type { Window } from '../../core/adapter.ts';
import type { Look } from '../../core/look/look.ts';
import { isSameWindow } from '../../core/look/window-choice.ts';
import { isOneOf, mentions } from '../../core/select/mentions.ts';

/** All files count as one origin. */
export const originOf = (url: string | undefined): string | undefined => url && /^[^/]*(?:\/\/[^/]*)?/.exec(url)?.[0];

const isDialogTitle =
  mentions(`open, save, save as, select*, choose, import, export, browse, print, öffnen, speichern, ouvrir,
  enregistrer, abrir, guardar, открыть, сохранить, 열기, 저장, 인쇄, 開く, 保存, 印刷, 打开, 另存为`);
const isFileLabel =
  isOneOf(`file name, files of type, file type, save as type, look in, save in, directory, folder, desktop,
  other locations, recent, this pc, printer, print to file, dateiname, nom du fichier, имя файла, 파일 이름, 바탕 화면, ファイル名,
  デスクトップ, 文件名`);

/** The system's own dialog for files or printers, through which the whole computer can be reached. */
export function isFileDialog({ window, items }: Look, main: Window | undefined): boolean {
  if (!main || isSameWindow(window, main) || window.group !== undefined) return false;
  if (items.some(({ nativeRole }) => /file.?(chooser|dialog)/i.test(nativeRole))) return true;
  const labels = items.filter(({ name }) => isFileLabel(name)).length;
  return labels >= (isDialogTitle(window.title) ? 1 : 2);
}
