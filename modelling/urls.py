from django.urls import path

from modelling import views

urlpatterns = [
    path("models/", views.models, name="models"),
    path("models/<int:experiment_id>/", views.control_experiment, name="control-experiment"),
]
