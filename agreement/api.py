from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in
from agreement.report import project_report
from agreement.stats.alpha import LEVELS
from corpus.access import access_project


class LevelSerializer(s.Serializer[Any]):
    level = s.ChoiceField(LEVELS, default="ordinal")


class ComparisonSerializer(s.Serializer[Any]):
    n = s.IntegerField()
    pearson = s.FloatField(allow_null=True)
    spearman = s.FloatField(allow_null=True)
    alpha = s.FloatField(allow_null=True)


class TwoAnnotatorsSerializer(ComparisonSerializer):
    a = s.CharField()
    b = s.CharField()


class OneAnnotatorSerializer(ComparisonSerializer):
    annotator = s.CharField()


class AgreementSerializer(s.Serializer[Any]):
    pairs = s.IntegerField()
    scores = s.IntegerField()
    level = s.ChoiceField(LEVELS)
    alpha = s.DictField(child=s.FloatField(allow_null=True))
    alpha_ci = s.ListField(child=s.FloatField(), allow_null=True)
    pairwise = TwoAnnotatorsSerializer(many=True)
    versus_others = OneAnnotatorSerializer(many=True)
    self_agreement = OneAnnotatorSerializer(many=True)
    repeat_agreement = OneAnnotatorSerializer(many=True)
    statistics = s.DictField(child=s.FloatField(allow_null=True))
    notes = s.ListField(child=s.CharField())


class AgreementView(APIView):
    @extend_schema(
        parameters=[LevelSerializer],
        responses=inline_serializer(
            "Report", {"pairings": s.DictField(child=AgreementSerializer())}
        ),
    )
    def get(self, request: Request, slug: str) -> Response:
        """What `nalik report` prints. Leads only."""
        access = access_project(signed_in(request), slug)
        query = LevelSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        return Response(project_report(access, **query.validated_data))
