# shellcheck shell=sh
# Sourced by the other scripts, which set $root to the checkout. Exports JAVA_HOME for a JDK 25 or
# newer, and defines the functions that they share.

fail() {
  echo "lanewise: $*" >&2
  exit 1
}

is_recent_jdk() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  feature=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
  [ "${feature:-0}" -ge 25 ]
}

find_jdk() {
  on_path=$(command -v java) && on_path=$(readlink -f "$on_path")
  for home in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /opt/java/* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if is_recent_jdk "$home"; then
      echo "$home"
      return
    fi
  done
  return 1
}

maven() {
  command -v mvn >/dev/null || fail "building needs Apache Maven, and mvn is not on the PATH."
  options="--sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}"
  # shellcheck disable=SC2154 # The caller sets $root.
  (cd "$root" && MAVEN_OPTS=$options mvn -B "$@")
}

# Builds a module's jar with no checks and no tests, and keeps off stdin and stdout.
package() {
  maven -q -Dunchecked -Dmaven.test.skip -pl "$1" -am package </dev/null >&2 ||
    fail "the build failed."
}

# Compiles the driver's tests with no checks, for run_test_program.
build_tests() {
  maven -q -Dunchecked -pl driver -am test-compile \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath \
    -Dmdep.outputFile=target/unchecked/test.classpath </dev/null >&2 || fail "the build failed."
}

# Becomes a JVM that has the driver's tests on its class path.
run_test_program() {
  built=$root/driver/target/unchecked
  exec "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED \
    --add-opens java.base/java.lang=ALL-UNNAMED --add-exports java.base/jdk.internal.misc=ALL-UNNAMED \
    -cp "$built/test-classes:$built/classes:$(cat "$built/test.classpath")" "$@"
}

if [ -n "${LANEWISE_JDK:-}" ]; then
  is_recent_jdk "$LANEWISE_JDK" || fail "LANEWISE_JDK is $LANEWISE_JDK, which is not a JDK 25 or newer."
  JAVA_HOME=$LANEWISE_JDK
else
  JAVA_HOME=$(find_jdk) || fail "no JDK 25 or newer was found: install one, or point JAVA_HOME at it."
fi
# Maven runs in another directory.
JAVA_HOME=$(CDPATH='' cd -- "$JAVA_HOME" && pwd)
export JAVA_HOME
