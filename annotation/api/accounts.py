from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import accounts
from annotation.api.base import View
from annotation.models import Project, Role, User


class UserSerializer(serializers.ModelSerializer[User]):
    projects = serializers.SlugRelatedField(
        slug_field="name", many=True, required=False, queryset=Project.objects.all()
    )

    class Meta:
        model = User
        fields = ["username", "role", "projects"]


class NewUserSerializer(UserSerializer):
    role = serializers.ChoiceField(Role.choices)
    password = serializers.CharField(
        required=False, allow_blank=True, trim_whitespace=False, help_text="Generated if empty"
    )

    class Meta(UserSerializer.Meta):
        fields = [*UserSerializer.Meta.fields, "password"]


class UserChangeSerializer(UserSerializer):
    username = serializers.CharField(read_only=True)


class TokenSerializer(serializers.Serializer[object]):
    token = serializers.CharField()


class UserList(View, generics.ListAPIView[User]):
    serializer_class = UserSerializer
    queryset = User.objects.order_by("username").prefetch_related("projects")

    @extend_schema(request=NewUserSerializer, responses={201: NewUserSerializer})
    def post(self, request: Request) -> Response:
        """The answer holds the password only if it was generated."""
        fields = self.valid(NewUserSerializer)
        generated = {} if fields.get("password") else {"password": accounts.generate_password()}
        user = accounts.add_user(**fields | generated)
        return Response(UserSerializer(user).data | generated, status.HTTP_201_CREATED)


class UserDetail(View):
    serializer_class = UserChangeSerializer
    queryset = User.objects.all()
    lookup_field = "username"

    def patch(self, request: Request, username: str) -> Response:
        changes = self.valid(UserChangeSerializer, partial=True)
        return self.show(accounts.change_user(self.get_object(), **changes))


class OwnToken(View):
    write_role = Role.ANNOTATOR
    serializer_class = TokenSerializer

    @extend_schema(request=None)
    def post(self, request: Request) -> Response:
        """A new API token for the caller, in place of any earlier one."""
        return self.show({"token": accounts.new_token(self.user)})
