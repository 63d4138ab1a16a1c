# Publishes the course on GitHub Pages. To switch it on, see docs/browser.md.
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: site

jobs:
  build:
    if: vars.PUBLISH_SITE == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # With the same Python as last time, a returning student's browser has it already.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/looplab/site
          key: site-${{ hashFiles('requirements.txt', 'autograder/**', 'course/locale/**') }}
          restore-keys: site-
      - run: make site EDITION=en SITE=build/pages
      - run: make site EDITION=es SITE=build/pages/es
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/pages

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
