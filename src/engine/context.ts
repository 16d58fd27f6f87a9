import type { Lifetime } from '../core/lifetime.ts';
import type { Operation } from '../core/operation.ts';
import type { Ledger } from '../core/policy.ts';
import type { Client } from '../session/server.ts';
import type { Session } from '../session/session.ts';
import type { Trail } from './trail.ts';

/** What the engine works with during one command. */
export interface EngineContext {
  readonly session: Session;
  readonly client: Client;
  readonly lifetime: Lifetime;
  /** How far the input has got. */
  readonly ledger: Ledger;
  readonly trail: Trail;
  /** Every look then needs a picture, even where the tree says everything. */
  readonly keepsFrames: boolean;
  /** The command is a step of a flow, so nobody reads its answer. */
  readonly isStep: boolean;
  /** The named device, else that of the session's app, under the session's policy. */
  open(device?: string): Promise<Operation>;
}
