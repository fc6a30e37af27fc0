from django.urls import path

from releases import views

urlpatterns = [path("files/", views.files, name="files")]
