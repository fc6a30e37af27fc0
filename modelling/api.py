"""List a project's saved models, and score with one."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in
from corpus.access import access_as_lead
from corpus.formats.table import MAX_TEXT_LENGTH
from modelling.models import SavedModel
from modelling.training import MOST_PAIRS, score_pairs


class SavedModelSerializer(serializers.ModelSerializer[SavedModel]):
    class Meta:
        model = SavedModel
        fields = ["id", "model", "description", "created_at"]


class TextsSerializer(serializers.Serializer[Any]):
    text1 = serializers.CharField(max_length=MAX_TEXT_LENGTH, trim_whitespace=False)
    text2 = serializers.CharField(max_length=MAX_TEXT_LENGTH, trim_whitespace=False)


class PairsSerializer(serializers.Serializer[Any]):
    pairs = serializers.ListField(child=TextsSerializer(), max_length=MOST_PAIRS)


class PredictionsSerializer(serializers.Serializer[Any]):
    scores = serializers.ListField(child=serializers.FloatField())


class ModelsView(APIView):
    @extend_schema(responses=SavedModelSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The trained models, newest first. Leads only."""
        trained = access_as_lead(signed_in(request), slug).project.saved_models.exclude(archive="")
        return Response(SavedModelSerializer(trained, many=True).data)


class PredictView(APIView):
    @extend_schema(request=PairsSerializer, responses=PredictionsSerializer)
    def post(self, request: Request, slug: str, model_id: int) -> Response:
        """A model's score for each pair, the shorter text first. Leads only."""
        access = access_as_lead(signed_in(request), slug)
        saved = get_object_or_404(access.project.saved_models, pk=model_id)
        given = PairsSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        pairs = [(each["text1"], each["text2"]) for each in given.validated_data["pairs"]]
        return Response({"scores": score_pairs(access, saved=saved, pairs=pairs)})
