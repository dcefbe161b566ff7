import { Button, type ButtonProps, Tooltip } from "@mantine/core";

interface Props extends ButtonProps {
  /** Disables the button, and says why. It stays focusable, so that a keyboard can reach the reason. */
  whyNot?: string | null;
  onClick(): void;
}

export const Action = ({ whyNot, onClick, ...button }: Props) => (
  <Tooltip label={whyNot} disabled={!whyNot} events={{ hover: true, focus: true, touch: true }}>
    <Button
      variant="default"
      {...button}
      data-disabled={!!whyNot || undefined}
      aria-disabled={!!whyNot}
      onClick={whyNot ? undefined : onClick}
    />
  </Tooltip>
);
