"""Tags on recordings and on results."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("recordings", "results"):
        op.add_column(table, sa.Column("tags", sa.JSON(), nullable=False, server_default="{}"))
