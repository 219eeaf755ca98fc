// From one conversation's cluster to an update: which basin it belongs to, and whether basins appear, merge or go.
import { isIdle } from "../../rules/measures";
import { type Basin, basinId, type MemoryState } from "../../rules/state";
import type { Update } from "../../rules/update";
import { MEAN_WEIGHT } from "../../rules/weights";
import type { Cluster } from "../../stores/store";
import { absorb, centreLikeness, likeness, neighbours, shareHome } from "./clusters";
import { type Dictionary, Naming } from "./naming";
import { leadChanged, touch } from "./touch";

// Thresholds of likeness. Unrelated subjects are near 0.
const BELONGS = 0.26;
const STRAY_MERGES = 0.3;
const MERGES = 0.42;
/** Broad clusters are never very like anything, so two in one project merge when their centres meet. */
const CENTRES_MERGE = 0.5;
/** A basin is preferred to a slightly nearer stray, or each basin would grow a twin. */
const BASIN_BONUS = 0.08;
/** A conversation bridges two basins if it is this much nearer to the second than the first basin is. */
const BRIDGES = 0.1;

const MAX_DISCOVERED = 12;
const MAX_STRAYS = 40;
const MAX_TITLES = 8;
/** A cluster goes when this many updates for each of its conversations have passed it by. */
const PATIENCE = 25;
/** With no room left, an emerging pattern this strong, some four recent mentions, displaces even a larger basin. */
const PRESSING = 3.5;

/** `known` has a cluster for each basin, and strays that are too small for one yet. */
export function decide(state: MemoryState, known: Cluster[], arrival: Cluster, isNew: boolean, dictionary: Dictionary) {
  const map = new ClusterMap(state, known, dictionary);
  const home = map.place(arrival, isNew);
  map.prune();
  map.trimTitles(home);
  const basin = map.basinOf(home);
  const change = basin ? map.reinforce(basin, home, arrival) : map.promote(home);
  const update: Update = {
    ...change,
    remove_basins: map.removed,
    adoptions: map.adoptions,
    settled_patterns: map.settled,
  };
  return { update, clusters: map.clusters };
}

class ClusterMap {
  clusters: Cluster[];
  readonly removed: NonNullable<Update["remove_basins"]> = [];
  readonly adoptions: NonNullable<Update["adoptions"]> = [];
  readonly settled: string[] = [];

  constructor(
    private readonly state: MemoryState,
    known: Cluster[],
    private readonly dictionary: Dictionary,
  ) {
    // A change replaces a cluster's fields and alters none, so shallow copies will do.
    this.clusters = known
      .map((cluster) => ({ ...cluster }))
      .filter((cluster) => !cluster.basin || this.basinOf(cluster));
  }

  basinOf(cluster: Cluster | undefined): Basin | undefined {
    return this.state.basins.find(({ id }) => id === cluster?.basin);
  }

  /** Returns the cluster that the conversation ends up in. */
  place(arrival: Cluster, isNew: boolean): Cluster {
    const pull = (near: { cluster: Cluster; likeness: number }) =>
      near.likeness + (near.cluster.basin ? BASIN_BONUS : 0);
    const [nearest] = neighbours(arrival, this.clusters)
      .filter((near) => near.likeness >= BELONGS)
      .sort((a, b) => pull(b) - pull(a));
    const home = nearest?.cluster ?? { ...arrival };
    if (!nearest) {
      this.clusters.push(home);
      return home;
    }
    const earlier = { conversations: home.size, months: home.months };
    absorb(home, arrival);
    if (!isNew) home.size--;

    // Having moved, it may turn out to be the same as another.
    const isTwin = ({ cluster, likeness }: { cluster: Cluster; likeness: number }) =>
      likeness >= (Math.min(home.size, cluster.size) > 2 ? MERGES : STRAY_MERGES) ||
      (shareHome(home, cluster) && centreLikeness(home, cluster) >= CENTRES_MERGE);
    const twin = neighbours(home, this.clusters).find(isTwin)?.cluster;
    if (!twin) return home;
    const [keeper, other] = standing(home) >= standing(twin) ? [home, twin] : [twin, home];
    if (other.named) return home;
    // The arrival itself is counted when its basin is touched.
    this.merge(other, keeper, other === home ? earlier : undefined);
    return keeper;
  }

  prune(): void {
    const expiry = ({ joined, size }: Cluster) => joined + PATIENCE * size;
    const strays = this.clusters.filter(({ basin }) => !basin).sort((a, b) => expiry(b) - expiry(a));
    // A heavy basin is in use, if only by another proposer.
    const isLight = (cluster: Cluster) => (this.basinOf(cluster)?.weight ?? 0) < MEAN_WEIGHT;
    const stale = this.discovered().filter((cluster) => expiry(cluster) < this.state.updateCount && isLight(cluster));
    const surplus = strays.slice(MAX_STRAYS).filter(({ joined }) => joined < this.state.updateCount);
    for (const cluster of [...stale, ...surplus]) this.retire(cluster);
  }

  /** Keeps the latest title, which later conversations may yet resemble, and the most typical of the rest. */
  trimTitles(cluster: Cluster): void {
    if (cluster.titles.length <= MAX_TITLES) return;
    const naming = this.namingOf(cluster);
    const earlier = cluster.titles.slice(1).sort((a, b) => naming.typicality(b) - naming.typicality(a));
    cluster.titles = [...cluster.titles.slice(0, 1), ...earlier].slice(0, MAX_TITLES);
  }

  reinforce(basin: Basin, home: Cluster, arrival: Cluster): Update {
    const others = this.clusters.filter((cluster) => cluster.basin && cluster !== home);
    const bridged = neighbours(arrival, others).find(
      (near) => near.likeness >= Math.max(BELONGS, likeness(home, near.cluster) + BRIDGES),
    );
    const naming = this.namingOf(home);
    const label = naming.labels(basin.label).find((other) => !this.isTaken(other, basin)) ?? basin.label;
    return {
      ...touch(basin, this.basinOf(bridged?.cluster), arrival, naming.keywords()),
      describe_basins: home.named ? [] : [{ id: basin.id, label, description: naming.description() }],
      phase_shift: leadChanged(this.state.basins),
    };
  }

  /** Makes a basin of a stray that has earned one, and otherwise notes it as emerging. */
  promote(stray: Cluster): Update {
    const naming = this.namingOf(stray);
    const label = naming.labels().find((other) => !this.isTaken(other));
    if (!label) return {};
    if (stray.size < this.sizeNeeded(stray) || !this.makeRoom(stray)) {
      stray.pattern ??= label;
      return { emerging_patterns: [stray.pattern] };
    }
    if (stray.pattern) this.settled.push(stray.pattern);
    Object.assign(stray, { basin: basinId(label), pattern: undefined });
    const seed = { label, description: naming.description(), keywords: naming.keywords().slice(0, 3) };
    return { new_basin: { ...seed, conversations: stray.size, months: stray.months } };
  }

  private namingOf(cluster: Cluster): Naming {
    return new Naming(cluster, this.clusters, this.dictionary);
  }

  /** A new memory has to say something soon. The more that it knows, the more evidence another basin needs. */
  private sizeNeeded(stray: Cluster): number {
    const basins = this.state.basins.filter((basin) => !isIdle(basin, this.state.basins)).length;
    if (basins >= 8 || this.clusters.some(({ named }) => named)) return 3;
    if (this.discovered().some((other) => shareHome(stray, other))) return 3;
    return basins >= 5 ? 2 : 1;
  }

  private makeRoom(stray: Cluster): boolean {
    if (this.discovered().length < MAX_DISCOVERED) return true;
    const isPressing = this.state.patterns.some(({ text, strength }) => text === stray.pattern && strength >= PRESSING);
    const givesWay = (cluster: Cluster) =>
      cluster.size < stray.size || isPressing || isIdle(this.basinOf(cluster) as Basin, this.state.basins);
    const [weakest] = this.discovered()
      .filter(givesWay)
      .sort((a, b) => a.joined - b.joined);
    if (weakest) this.retire(weakest);
    return weakest !== undefined;
  }

  private isTaken(label: string, own?: Basin): boolean {
    return this.state.basins.some(
      (basin) => basin !== own && [basin.id, basinId(basin.label)].includes(basinId(label)),
    );
  }

  private discovered(): Cluster[] {
    return this.clusters.filter(({ basin, named }) => basin && !named);
  }

  private merge(
    cluster: Cluster,
    keeper: Cluster,
    counted = { conversations: cluster.size, months: cluster.months },
  ): void {
    if (keeper.basin && !cluster.basin) this.adoptions.push({ id: keeper.basin, ...counted });
    absorb(keeper, cluster);
    this.drop(cluster, keeper.basin);
  }

  /** Its conversations were still work on their project, so they stay counted if that has another basin. */
  private retire(cluster: Cluster): void {
    const heirs = this.discovered().filter((other) => other.size >= cluster.size && shareHome(cluster, other));
    const [heir] = neighbours(cluster, heirs);
    if (heir) this.merge(cluster, heir.cluster);
    else this.drop(cluster);
  }

  private drop(cluster: Cluster, into?: string): void {
    this.clusters = this.clusters.filter((other) => other !== cluster);
    if (cluster.basin) this.removed.push({ id: cluster.basin, into });
    if (cluster.pattern) this.settled.push(cluster.pattern);
  }
}

/** Of two that merge, the one with more standing stays. */
const standing = ({ named, basin, size }: Cluster) => (named ? 2e9 : basin ? 1e9 : 0) + size;
