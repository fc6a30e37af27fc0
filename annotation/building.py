"""Build pairs from the pool."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.errors import InputError
from annotation.dealing import deal_pairs
from annotation.models import Draft
from corpus.access import Access
from corpus.models import Pair, Pairing, Text
from corpus.pairs import join_texts


@transaction.atomic
def build_pair(
    access: Access, *, pairing: Pairing, first: Text, second: Text, initial_score: float
) -> Pair:
    builder = access.require_annotator()
    project = access.project
    if pairing.project_id != project.pk:
        raise InputError(_("That pairing belongs to another project."))
    project.scale.check(initial_score)
    project.lock()
    pair = join_texts(pairing, first, second)
    Draft.objects.create(pair=pair, builder=builder, initial_score=initial_score)
    deal_pairs(project, [pair])
    access.record("pair.built", pair, initial_score=initial_score)
    return pair
