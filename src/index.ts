// The library.
import { raiseDefaultTimeouts } from './library/test-timeout.ts';

export { type Delivery, ERROR_CODES, type ErrorCode, type Failure, hasCode, TapsightError } from './core/errors.ts';
export type { Point, Rect, Size } from './core/geometry.ts';
export type { ItemData, LookData } from './core/look/published.ts';
export type { Selector } from './core/select/selector.ts';
export type { Region } from './core/vision.ts';
export type { Role, State } from './core/vocabulary.ts';
export type { ActionData, ChangesData } from './engine/act/act.ts';
export type { ArgsOf, CommandName, Commands, DataOf } from './library/commands.ts';
export { type App, type ConnectOptions, connect, type LaunchedApp, type Tapsight } from './library/connect.ts';
export { Locator, type Locators } from './library/locator.ts';
export type { Query } from './library/query.ts';
export type { Envelope } from './session/wire.ts';

raiseDefaultTimeouts();
