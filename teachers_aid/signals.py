"""Each is sent after the commit, with `proposal` and `scope`; the last also with `refs`."""

from django.dispatch import Signal

proposal_created = Signal()
proposal_approved = Signal()
proposal_rejected = Signal()
proposal_applied = Signal()
