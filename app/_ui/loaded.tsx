import { Alert, Loader } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { messageOf } from "../_lib/api";

type Failure = { message: string } | null;

export const Problem = ({
  title,
  color = "red",
  children,
}: {
  title?: string;
  color?: string;
  children: ReactNode;
}) => (
  <Alert
    color={color}
    title={title}
    icon={<IconAlertTriangle size={18} />}
    style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}
  >
    {children}
  </Alert>
);

export const Failed = ({ error }: { error: Failure }) => error && <Problem>{messageOf(error)}</Problem>;

/** A query's three states. If a refresh fails, what was last known stays on the page below the error. */
export function Loaded<T>({
  query,
  children,
}: {
  query: { data: T | undefined; error: Failure };
  children(data: T): ReactNode;
}) {
  const { data, error } = query;
  return (
    <>
      <Failed error={error} />
      {data === undefined ? !error && <Loader role="status" aria-label="Loading" size="sm" /> : children(data)}
    </>
  );
}
