from django.urls import path

from annotation.views import scoring, team, workbench

urlpatterns = [
    path("team/", team.team, name="team"),
    path("team/annotate-too/", team.annotate_too, name="annotate-too"),
    path("build/", workbench.build, name="build"),
    path("score/", scoring.score, name="score"),
    path("score/cards/", scoring.cards, name="cards"),
    path("score/list/", scoring.pair_list, name="pair-list"),
]
