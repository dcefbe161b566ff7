import { Badge } from "@mantine/core";
import {
  IconArchive,
  IconArrowBackUp,
  IconCheck,
  IconCircleDashed,
  IconClock,
  IconHandStop,
  IconHistory,
  IconHourglass,
  IconPlayerPause,
  IconPlayerPlay,
  IconX,
  type TablerIcon,
} from "@tabler/icons-react";
import type { IngestionState } from "../../src/model/ingestion";
import type { PeriodState } from "../../src/model/period";
import type { RunState } from "../../src/model/run";

type State = PeriodState | IngestionState | RunState;

export const looks: Record<State, [color: string, icon: TablerIcon, label?: string]> = {
  loaded: ["green", IconCheck],
  empty: ["gray", IconCircleDashed],
  running: ["blue", IconPlayerPlay],
  queued: ["indigo", IconHourglass],
  waiting: ["gray", IconClock],
  outdated: ["yellow", IconHistory],
  failed: ["red", IconX],
  held: ["orange", IconHandStop],
  expired: ["gray", IconArchive],

  pending: ["yellow", IconClock, "awaiting review"],
  rejected: ["red", IconX],
  withdrawn: ["gray", IconArrowBackUp],
  active: ["green", IconPlayerPlay],
  paused: ["orange", IconPlayerPause],
  retired: ["gray", IconArchive],

  recorded: ["indigo", IconHourglass, "starting"],
  submitted: ["blue", IconPlayerPlay, "running"],
  published: ["blue", IconHourglass, "published, loading"],
  restoring: ["orange", IconArrowBackUp],
  succeeded: ["green", IconCheck],
  "rolled-back": ["orange", IconArrowBackUp, "rolled back"],
};

export function StateBadge({ state, count }: { state: State; count?: number }) {
  const [color, Icon, label = state] = looks[state];
  return (
    <Badge color={color} variant="light" tt="none" fw={600} fz="xs" miw="max-content" leftSection={<Icon size={12} />}>
      {count === undefined ? label : `${count.toLocaleString("en-US")} ${label}`}
    </Badge>
  );
}

export const StateCounts = ({ counts }: { counts: Partial<Record<PeriodState, number>> }) =>
  (Object.keys(looks) as PeriodState[]).map(
    (state) => counts[state] && <StateBadge key={state} state={state} count={counts[state]} />,
  );
