#!/usr/bin/env bash
# Publishes the Action's image, and tags a commit whose action.yml names that image.
# The next commit goes back to the Dockerfile, so the branch always runs its own code.
# Both are on the branch, since `pre-commit autoupdate` sees no other tags.
set -euo pipefail

fail() {
  echo "$1" >&2
  exit 1
}

tag=v$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' lakelint/__init__.py)
image="${IMAGE:?set the repository variable IMAGE}:$tag"
released=$(git ls-remote --tags origin "refs/tags/$tag")
[ -z "$released" ] || fail "$tag is released already: raise the version first"
grep -qx "  image: Dockerfile" action.yml || fail "action.yml does not name the Dockerfile"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
docker login "${image%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
docker buildx build --platform linux/amd64,linux/arm64 --tag "$image" --push \
  --metadata-file "$scratch/build.json" .
pinned="$image@$(jq --exit-status --raw-output '."containerimage.digest"' "$scratch/build.json")"
# A runner pulls the image with no login.
docker --config "$scratch" manifest inspect "$pinned" > /dev/null ||
  fail "make $IMAGE public, and run this again"

git config user.name "$GITHUB_ACTOR"
git config user.email "$GITHUB_ACTOR@users.noreply.github.com"
sed -i "s|^  image: Dockerfile$|  image: docker://$pinned|" action.yml
git commit --quiet --message "Release $tag" action.yml
git tag --annotate --message "lakelint $tag" "$tag"
git checkout HEAD~ -- action.yml
git commit --quiet --message "Run the Action from the Dockerfile again" action.yml
git push --atomic origin "HEAD:$GITHUB_REF" "refs/tags/$tag"
