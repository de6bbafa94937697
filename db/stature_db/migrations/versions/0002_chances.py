"""Each candidate's chance, and which of them is the rival."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("candidates", sa.Column("chance", sa.Double()))
    op.add_column(
        "candidates", sa.Column("is_rival", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
