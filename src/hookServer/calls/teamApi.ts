import type { Environment } from '../../core/machine';
import type { AssetDiff, AssetName, Publishable, PublishPreview, TeamReport, TeamStatus } from '../../core/team';
import type { UserCaller } from '../api';

/** A `remote` is a name from the status, and may be left out while only one is joined. To learn of news, see `teamFile`. */
export interface TeamApi {
  teamStatus(params: object): TeamStatus;
  /** Also pulls. Joining a remote again changes its address, and the marks that are given. */
  teamJoin(params: Requester & { url: string; trust?: boolean; own?: boolean }): TeamReport;
  /** Removes its assets from every harness, and teammates' notes from memory. */
  teamLeave(params: Requester & { remote?: string }): TeamReport;
  /** From every remote unless one is named. A failure is in that remote's status, and is not thrown. */
  teamPull(params: Requester & { remote?: string }): TeamReport;
  /** Sends nothing, and needs no network. */
  teamPreview(params: Requester & { what: Publishable; remote?: string }): PublishPreview;
  /** Throws if it holds a secret. `changed` is false when the remote had it already. */
  teamPublish(
    params: Requester & { what: Publishable; remote?: string; fingerprint?: string },
  ): TeamReport & { changed: boolean };
  /** Of a pending or rejected asset. This and the rest need no network. */
  teamDiff(params: Requester & AssetName): AssetDiff;
  /** Throws if the remote's version is no longer `version`, which by default is that of the last diff shown. */
  teamAccept(params: Requester & AssetName & { version?: string }): TeamReport;
  /** The version in use stays, and the asset waits again only when it changes again. */
  teamReject(params: Requester & AssetName & { version?: string }): TeamReport;
  /** Goes back to the version accepted before, or to none. */
  teamRollback(params: Requester & AssetName): TeamReport;
  /** Trusting also accepts what is pending. */
  teamTrust(params: Requester & { remote?: string; trusted: boolean }): TeamReport;
}

export interface Requester {
  readonly caller: UserCaller;
  /** The requester's `process.env`, in which git finds their identity and credentials. It is never stored. */
  readonly env: Environment;
}
