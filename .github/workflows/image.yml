name: image

on:
  push:
    tags: ["v*"]

permissions:
  contents: read
  packages: write

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build and push
        env:
          # Such as this repository's container registry, followed by owner/name.
          IMAGE: ${{ vars.IMAGE }}
          TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
        run: |
          image="${IMAGE:?set the repository variable IMAGE}:$GITHUB_REF_NAME"
          docker login "${image%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          docker build --tag "$image" .
          docker push "$image"
