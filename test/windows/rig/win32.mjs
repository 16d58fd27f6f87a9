// For the rig's scripts under Wine: the modules of the package as it is installed there.
import { pathToFileURL } from 'node:url';

export const installed = (path) => import(new URL(path, pathToFileURL(process.env.WINE_RIG_PACKAGE)));

export const { dll: win32 } = await installed('adapters/windows/win32/types.js');
