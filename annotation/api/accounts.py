from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.administration import accounts, tokens
from annotation.api.base import View
from annotation.models import Role, User
from annotation.models.accounts import live_projects


class UserSerializer(serializers.ModelSerializer[User]):
    projects = serializers.SlugRelatedField(
        slug_field="name", many=True, required=False, queryset=live_projects()
    )
    username = serializers.CharField(read_only=True)

    class Meta:
        model = User
        fields = ["username", "role", "projects", "is_active", "token_made_at"]


class InviteSerializer(UserSerializer):
    username = serializers.CharField()
    role = serializers.ChoiceField(Role.choices)

    class Meta(UserSerializer.Meta):
        fields = ["username", "role", "projects"]


class LinkSerializer(serializers.Serializer[object]):
    username = serializers.CharField()
    link = serializers.CharField(help_text="Where they choose a password. It works once.")


class TokenSerializer(serializers.Serializer[object]):
    token = serializers.CharField()


class UserList(View, generics.ListAPIView[User]):
    """The accounts."""

    serializer_class = UserSerializer
    queryset = User.objects.order_by("username").prefetch_related("projects")

    @extend_schema(request=InviteSerializer, responses={201: LinkSerializer})
    def post(self, request: Request) -> Response:
        """Invite someone."""
        return _link(request, accounts.add_user(**self.valid(InviteSerializer)))


class UserView(View):
    serializer_class = UserSerializer
    queryset = User.objects.all()
    lookup_field = "username"


class UserDetail(UserView):
    def patch(self, request: Request, username: str) -> Response:
        """Change an account's role or projects, or deactivate it."""
        changes = self.valid(UserSerializer, partial=True)
        return self.show(accounts.change_user(self.get_object(), **changes))


class PasswordLink(UserView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, username: str) -> Response:
        """A link with which to choose a password, once."""
        return _link(request, self.get_object())


class OwnToken(View):
    write_role = Role.ANNOTATOR
    serializer_class = TokenSerializer

    @extend_schema(request=None)
    def post(self, request: Request) -> Response:
        """A new API token for the caller, in place of any earlier one."""
        return self.show({"token": tokens.new_token(self.user)})

    def delete(self, request: Request) -> Response:
        """Revoke the caller's API token."""
        tokens.revoke_token(self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class UserToken(UserView):
    def delete(self, request: Request, username: str) -> Response:
        """Revoke someone's API token."""
        tokens.revoke_token(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


def _link(request: Request, user: User) -> Response:
    link = request.build_absolute_uri(accounts.password_link(user))
    return Response({"username": user.username, "link": link}, status.HTTP_201_CREATED)


routes = [
    path("users/", UserList.as_view(), name="users"),
    path("users/<str:username>/", UserDetail.as_view(), name="user"),
    path("users/<str:username>/link/", PasswordLink.as_view(), name="password-link"),
    path("users/<str:username>/token/", UserToken.as_view(), name="user-token"),
    path("token/", OwnToken.as_view(), name="token"),
]
