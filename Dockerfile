# For grading on a Mac or Windows: see docs/confinement.md.
FROM python:3.12-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

# Only root can enter /root. That guards the solutions here, and the course that is mounted there.
COPY . /root/project
RUN cd /root/project \
    && sed '/^-e/d' requirements.txt > pins.txt \
    && pip install --no-cache-dir -c pins.txt . \
    && chmod o-rwx /root "$(python -c 'from loopgrader.content import CONTENT; print(CONTENT)')"

WORKDIR /root/course
ENTRYPOINT ["loopgrader"]
