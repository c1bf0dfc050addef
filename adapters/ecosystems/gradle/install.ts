/** Older releases know neither of these features, and ignore a property but refuse a flag. */
const WITHOUT_CONFIGURATION_CACHE = [
  'configuration-cache',
  'unsafe.configuration-cache',
  'unsafe.isolated-projects',
].map((feature) => `-Dorg.gradle.${feature}=false`);

export const GRADLE = [
  'gradle --no-daemon --no-build-cache --no-scan --no-configure-on-demand --console=plain',
  '--warning-mode=none -Pkotlin.compiler.execution.strategy=in-process',
  ...WITHOUT_CONFIGURATION_CACHE,
].join(' ');

/**
 * Downloads what each configuration names, and compiles none of the project. Only those that tests
 * need must resolve: many builds have others that cannot.
 */
const DOWNLOAD_SCRIPT = `
def required = ['compileClasspath', 'testCompileClasspath', 'testRuntimeClasspath']
def download = { configuration ->
  configuration.incoming.artifactView { view ->
    view.lenient(!(configuration.name in required))
    view.componentFilter { it instanceof org.gradle.api.artifacts.component.ModuleComponentIdentifier }
  }.files.files
}
allprojects { project ->
  project.tasks.register('bakeoffDownload') { task ->
    task.dependsOn(project.childProjects.values().collect { it.path + ':bakeoffDownload' })
    if (!project.parent && !project.gradle.parent)
      task.dependsOn(project.gradle.includedBuilds.collect { it.task(':bakeoffDownload') })
    task.doLast {
      project.configurations.toList().findAll { it.canBeResolved }.each { configuration ->
        try {
          download(configuration)
        } catch (Exception failure) {
          if (configuration.name in required) throw failure
        }
      }
    }
  }
}`;

/** Gradle deletes what it has not used for a month. Before version 8, a property turns that off. */
const KEEP_CACHES_SCRIPT = `
if (GradleVersion.current() >= GradleVersion.version('8.0'))
  beforeSettings { it.caches.cleanup.set(org.gradle.api.cache.Cleanup.DISABLED) }`;

/** These also hold when an agent runs Gradle. The problems report would end up in its patch. */
const PROPERTIES = `
org.gradle.cache.cleanup=false
org.gradle.problems.report=false
org.gradle.welcome=never`;

/**
 * Gradle runs in the home that has the user's properties. Only its caches are kept, since its logs
 * may repeat them.
 */
export const INSTALL = `scratch="$HOME/.gradle"
mkdir -p "$scratch/init.d" "$GRADLE_USER_HOME" || exit
${writeFile('$scratch/download.gradle', DOWNLOAD_SCRIPT)}
${writeFile('$scratch/init.d/keep-caches.gradle', KEEP_CACHES_SCRIPT)}
${writeFile('$GRADLE_USER_HOME/gradle.properties', PROPERTIES)}
download_dependencies() {
  GRADLE_USER_HOME="$scratch" ${GRADLE} --quiet --init-script "$scratch/download.gradle" :bakeoffDownload || return
  mv "$scratch/caches" "$scratch/init.d" "$GRADLE_USER_HOME" || return
  find . -type d '(' -name build -o -name .gradle -o -name .kotlin ')' -prune -exec rm -rf {} +
}
download_dependencies`;

function writeFile(path: string, text: string): string {
  return `cat > "${path}" <<'END'\n${text.trim()}\nEND`;
}
