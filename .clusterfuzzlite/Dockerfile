FROM gcr.io/oss-fuzz-base/base-builder:v1
RUN apt-get update && apt-get install -y --no-install-recommends ninja-build zip

# Only Highway's headers are used, at the version that the project is tested with.
RUN git clone --depth 1 --branch 1.0.3 https://github.com/google/highway /tmp/highway && \
    cp -r /tmp/highway/hwy /usr/local/include/ && rm -rf /tmp/highway

COPY . $SRC/stridewise
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/stridewise
