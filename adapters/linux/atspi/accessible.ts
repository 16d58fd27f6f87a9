// One accessible object, with the AT-SPI calls that tapsight makes on it.
import type { Rect } from '../../../src/core/geometry.ts';
import { type Bus, ifRefused, ifUndelivered, type Remote } from '../dbus/bus.ts';
import { type NativeState, nativeRoleOf, nativeStateOf } from './vocabulary.ts';

export const SCREEN = 0;
export const WINDOW = 1;
const NULL_PATH = '/org/a11y/atspi/null';
const LABELLED_BY = 2;
/** A field's value is read up to this many characters. */
export const MAX_TEXT = 1_000_000;

type Reference = [destination: string, path: string];

export class Accessible implements Remote {
  readonly bus: Bus;
  readonly destination: string;
  readonly path: string;

  constructor(bus: Bus, destination: string, path: string) {
    this.bus = bus;
    this.destination = destination;
    this.path = path;
  }

  /** `method` is named within org.a11y.atspi, as `Text.GetText`. */
  async call<Value>(method: string, signature?: string, ...body: unknown[]): Promise<Value> {
    return (await this.bus.call<[Value]>(this, `org.a11y.atspi.${method}`, signature, body).catch(ifUndelivered))[0];
  }

  /** Like `call`, with undefined for an object that lacks the interface. */
  ask<Value>(method: string, signature?: string, ...body: unknown[]): Promise<Value | undefined> {
    return this.call<Value>(method, signature, ...body).catch(ifRefused);
  }

  get<Value>(property: string): Promise<Value | undefined> {
    return this.bus.get<Value>(this, `org.a11y.atspi.${property}`).catch(ifUndelivered).catch(ifRefused);
  }

  /** An object that this one refers to, if it is a real one and in the same app. */
  at(reference: Reference | undefined): Accessible | undefined {
    const [destination, path] = reference ?? [];
    return path && path !== NULL_PATH && destination === this.destination
      ? new Accessible(this.bus, destination, path)
      : undefined;
  }

  async follow(method: string, signature: string, ...body: unknown[]): Promise<Accessible | undefined> {
    return this.at(await this.ask<Reference>(method, signature, ...body));
  }

  state = async (): Promise<NativeState> => nativeStateOf(await this.call<number[]>('Accessible.GetState'));
  role = async (): Promise<string> => nativeRoleOf(await this.call<number>('Accessible.GetRole'));
  name = async (): Promise<string> => (await this.get<string>('Accessible.Name')) ?? '';
  id = async (): Promise<string | undefined> => (await this.get<string>('Accessible.AccessibleId')) || undefined;
  parent = async (): Promise<Accessible | undefined> => this.at(await this.get<Reference>('Accessible.Parent'));
  childCount = async (): Promise<number> => (await this.get<number>('Accessible.ChildCount')) ?? 0;
  child = (index: number): Promise<Accessible | undefined> => this.follow('Accessible.GetChildAtIndex', 'i', index);

  async children(): Promise<Accessible[]> {
    return ((await this.ask<Reference[]>('Accessible.GetChildren')) ?? []).flatMap((child) => this.at(child) ?? []);
  }

  /** Without the `org.a11y.atspi.` in front. */
  async interfaces(): Promise<string[]> {
    return ((await this.ask<string[]>('Accessible.GetInterfaces')) ?? []).map((name) => name.replace(/^.*\./, ''));
  }

  /** Undefined for an object with no place: GTK puts a hidden one near the lowest 32-bit number. */
  async extents(coordinates: number): Promise<Rect | undefined> {
    const [x = 0, y = 0, width = 0, height = 0] =
      (await this.ask<number[]>('Component.GetExtents', 'u', coordinates)) ?? [];
    return width > 0 && height > 0 && x > -1e9 && y > -1e9 ? { x, y, width, height } : undefined;
  }

  /** Toolkits disagree on what an end past the text means, so the length is asked first. */
  async text(): Promise<string | undefined> {
    const length = await this.get<number>('Text.CharacterCount');
    return length
      ? this.ask<string>('Text.GetText', 'ii', 0, Math.min(length, MAX_TEXT))
      : length === 0
        ? ''
        : undefined;
  }

  async label(): Promise<Accessible | undefined> {
    const relations = await this.ask<[number, Reference[]][]>('Accessible.GetRelationSet');
    return this.at(relations?.find(([type]) => type === LABELLED_BY)?.[1][0]);
  }

  /** By their untranslated names, in lower case. */
  async actions(): Promise<string[]> {
    const length = (await this.get<number>('Action.NActions')) ?? 0;
    const names = await Promise.all(
      Array.from({ length }, (_, index) => this.ask<string>('Action.GetName', 'i', index)),
    );
    return names.map((name = '') => name.toLowerCase());
  }
}
