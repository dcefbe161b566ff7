-- Rules that Prisma's schema cannot state.

CREATE UNIQUE INDEX "Revision_one_request" ON "Revision" ("ingestionId") WHERE "state" = 'pending';

CREATE FUNCTION refuse_revision_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'A revision is immutable. Request a new one.';
END
$$;

CREATE TRIGGER "Revision_immutable"
  BEFORE UPDATE OF "ingestionId", "number", "manifest", "pinned", "settings", "requestedById", "requestedAt" ON "Revision"
  FOR EACH ROW EXECUTE FUNCTION refuse_revision_change();
