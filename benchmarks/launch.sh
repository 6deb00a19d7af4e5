# Sourced by the commands in this folder. Builds if a source has changed, and runs a main class in target/.
set -euo pipefail

launch() {
  cd "$(dirname "${BASH_SOURCE[0]}")/.."
  local built=benchmarks/target/lib/built
  if [[ ! -e $built || -n $(find pom.xml ./*/pom.xml {offload-autoconfigure,benchmarks}/src/main -newer $built -print -quit) ]]; then
    rm -rf benchmarks/target/lib
    mvn -B -q -Dquick -Dmaven.test.skip -Pbenchmarks,launch -pl benchmarks -am package >&2
    touch $built
  fi
  cd benchmarks/target
  exec java -XX:+UseSerialGC -Xmx1g -cp "$PWD/lib/*" "$@"
}
