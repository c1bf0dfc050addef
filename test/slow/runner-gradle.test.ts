// Gradle's install, selection and failures, with the real Gradle. Each start of it takes seconds.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { describe, test } from 'node:test';
import { gradle } from '../../adapters/ecosystems/gradle/gradle.ts';
import { isDependencyFile, settingsFileFor } from '../../adapters/ecosystems/index.ts';
import { detect } from '../../adapters/runners/detect.ts';
import { Bench, TICKETS } from '../rig/bench.ts';
import { ENV, needs, ROOT } from '../rig/cli.ts';
import { Repo, scratch, write } from '../rig/repo.ts';
import { assertExecuted, executed, Project } from '../rig/runner-project.ts';

// Last, so that the JDK in that folder does not replace the machine's.
process.env.PATH += delimiter + join(ROOT, '.tools/gradle/bin');
ENV.PATH = process.env.PATH;

function treeOf(files) {
  const declaring = Object.entries(files).filter(([path]) => isDependencyFile(path));
  return { files: new Map(declaring), paths: Object.keys(files), cwd: '.' };
}

/** A project with the variables that a workspace would give it. */
function projectOf(files) {
  const places = { deps: scratch(), home: scratch() };
  const { env, bins } = gradle.environment(places);
  const all = { ...env, HOME: places.home, TMPDIR: scratch(), LANG: 'C.UTF-8' };
  return Object.assign(new Project('gradle', files, { bins, env: all }), places);
}

const JUNIT_5 = 'import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;';
const JUNIT_4 = 'import org.junit.*; import org.junit.runners.*;';

function sameTest(imports, body = '') {
  return `package calc; ${imports}
    public class SameTest { @Test public void one() { ${body} } @Test public void oneMore() {} }`;
}

const inModule = (module, name = 'SameTest') => `${module}/src/test/java/calc/${name}.java`;

/** Module a has JUnit 5. Modules b and c have JUnit 4 and no build script, and b depends on a. */
const MODULES = {
  'settings.gradle': "include 'a', 'b', 'c'",
  'gradle.properties': 'org.gradle.caching=true\norg.gradle.configuration-cache=true',
  'gradle/libs.versions.toml': '[libraries]\njunit = "junit:junit:4.13.2"',
  'build.gradle': `subprojects {
    apply plugin: 'java'
    repositories { mavenCentral() }
    if (name != 'a') dependencies { testImplementation rootProject.libs.junit }
    if (name == 'b') dependencies { implementation project(':a') }
    if (name == 'b') test.dependsOn ':a:test'
  }`,
  'a/build.gradle': `dependencies {
    testImplementation 'org.junit.jupiter:junit-jupiter:5.10.2'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
  }
  test { useJUnitPlatform(); failFast = true }`,
  [inModule('a')]: sameTest(JUNIT_5),
  [inModule('b')]: sameTest(JUNIT_4),
  [inModule('c')]: sameTest(JUNIT_4),
  [inModule('a', 'SpecialTest')]: `package calc; ${JUNIT_5} class SpecialTest {
    @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = 1) void each(int n) {}
    @Test @DisplayName("a <title>") void titled() {}
    @Test void other() {}
    @Nested class Inner { @Test void inside() {} @Test void other() {} }
  }`,
  [inModule('b', 'SpecialTest')]: `package calc; ${JUNIT_4}
  @org.junit.runner.RunWith(Parameterized.class) public class SpecialTest {
    @Parameterized.Parameters public static Object[] data() { return new Object[] {1}; }
    @Parameterized.Parameter public int number;
    @Test public void each() {}
    @Test @Ignore public void other() {}
  }`,
};

const statusOf = ({ tests }, id) => tests.find((one) => one.id === id)?.status;

async function testSuite(t, project) {
  const report = await project.runWith({
    [inModule('a')]: sameTest(JUNIT_5, 'Assertions.fail();'),
    [inModule('c')]: 'class {',
  });

  await t.test('each test has its status, under the name of its module', () => {
    const ids = [':a:test calc.SameTest::one', ':a:test calc.SameTest::oneMore'];
    const statuses = [...ids, ':b:test calc.SpecialTest::other[0]'].map((id) =>
      statusOf(report, id),
    );
    assert.deepEqual(statuses, ['failed', 'passed', 'skipped'], report.output);
  });

  await t.test('a module runs though one has a failing test and one does not compile', () => {
    assert.equal(statusOf(report, ':b:test calc.SameTest::one'), 'passed', report.output);
  });

  await t.test('the module that does not compile is reported and named', () => {
    assert.deepEqual([report.compileFailed, report.unloaded], [true, [':c:test']], report.output);
  });
}

async function testIds(t, project) {
  const ids = [
    ':a:test calc.SpecialTest::each(int)[1]',
    ':a:test calc.SpecialTest::titled',
    ':a:test calc.SpecialTest$Inner::inside',
    ':b:test calc.SpecialTest::each[0]',
    ':b:test calc.SameTest::one',
  ];
  const report = await project.runWith({ [inModule('c')]: 'class {' }, { ids });
  await t.test('only the tests with the given ids run', () => assertExecuted(report, ids));
  await t.test('a module with no selected test is not compiled', () => {
    assert.equal(report.broken, false, report.output);
  });
}

async function testFiles(t, project) {
  const exits = 'System.out.println("> Task :c:compileTestJava FAILED"); System.exit(97);';
  const report = await project.runWith(
    { [inModule('c')]: sameTest(JUNIT_4, exits) },
    { files: [inModule('a', 'SpecialTest'), inModule('c')], match: 'o*' },
  );

  await t.test('files and a pattern select methods, also of nested classes', () => {
    assert.deepEqual(
      executed(report).filter((id) => !id.startsWith(':c:')),
      [':a:test calc.SpecialTest$Inner::other', ':a:test calc.SpecialTest::other'],
      report.output,
    );
  });

  await t.test('a crash is named, and a test cannot print that the build failed', () => {
    assert.deepEqual([report.compileFailed, report.unloaded], [false, [':c:test']], report.output);
  });
}

const KOTLIN_SCRIPT = `plugins { java }
repositories { mavenCentral() }
dependencies { testImplementation("junit:junit:4.13.2") }`;

function kotlinBench() {
  const source = 'src/main/java/calc/Calc.java';
  const calc = (sign) =>
    `package calc; class Calc { static int add(int a, int b) { return a ${sign} b; } }`;
  const oracle = 'src/test/java/calc/SameTest.java';
  const repo = new Repo();
  repo.commit({ 'build.gradle.kts': KOTLIN_SCRIPT, [source]: calc('-') });
  const fix_sha = repo.commit({
    [source]: calc('+'),
    [oracle]: sameTest(JUNIT_4, 'Assert.assertEquals(5, Calc.add(2, 3));'),
  });
  const bugs = [{ id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: [oracle] }];
  const bench = new Bench({ repo, bugs, project: { runner: 'gradle' }, sandbox: 'bubblewrap' });
  bench.env.GRADLE_USER_HOME = scratch();
  return bench;
}

describe('gradle', { ...needs('gradle', 'java'), concurrency: 2 }, () => {
  test('a Groovy build of three modules', { concurrency: 1 }, async (t) => {
    const tree = treeOf(MODULES);
    const placeholders = gradle.placeholders(tree).map((path) => [path, '']);
    const project = projectOf(Object.fromEntries([...tree.files, ...placeholders]));
    write(project.home, { '.gradle/gradle.properties': 'password=not-for-the-layer' });
    await project.install(gradle.defaultInstall(tree));

    await t.test("the install keeps neither build folders nor the user's properties", async () => {
      const { stdout } = await project.shell(`find . -name build -o -name .gradle
        grep -rl not-for-the-layer "$GRADLE_USER_HOME"`);
      assert.equal(stdout, '');
    });

    write(project.root, MODULES);
    project.files = MODULES;
    await testSuite(t, project);
    await testIds(t, project);
    await testFiles(t, project);
  });

  test('a bug of a Kotlin build arms in the sandbox', needs('bwrap'), async () => {
    const [bug] = (await kotlinBench().json('arm')).bugs;
    assert.deepEqual(
      [bug.fail_to_pass, bug.pass_to_pass],
      [[':test calc.SameTest::one'], [':test calc.SameTest::oneMore']],
      JSON.stringify(bug, null, 1),
    );
  });
});

/** Serves a release whose `gradle` only says that it ran. */
async function serveRelease(t) {
  const folder = scratch();
  write(folder, { 'gradle-1.0/bin/gradle': '#!/bin/sh\necho downloaded' });
  execFileSync('jar', ['cMf', 'release.zip', 'gradle-1.0'], { cwd: folder });
  const archive = readFileSync(join(folder, 'release.zip'));
  const server = createServer(({ url }, response) => {
    response.writeHead(url === '/gradle-1.0-bin.zip' ? 200 : 404).end(archive);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return {
    origin: `http\\://127.0.0.1:${server.address().port}`,
    checksum: createHash('sha256').update(archive).digest('hex'),
  };
}

async function download(url, checksum) {
  const properties = `distributionUrl=${url}\ndistributionSha256Sum=${checksum}\n`;
  const files = { 'gradle/wrapper/gradle-wrapper.properties': properties };
  const project = projectOf(files);
  const { code } = await project.shell(gradle.prelude(treeOf(files), 'gradle dependencies'));
  return { project, code, isInstalled: existsSync(join(project.deps, 'gradle/current')) };
}

test("the wrapper's release", needs('jar', 'curl'), async (t) => {
  const { origin, checksum } = await serveRelease(t);
  const url = `${origin}/gradle-1.0-bin.zip`;

  await t.test('is the one that runs, and is marked as unpacked for ./gradlew', async () => {
    const { project } = await download(url, checksum);
    assert.equal((await project.shell('gradle')).text, 'downloaded\n');
    const folder = join(project.deps, 'gradle/wrapper/dists/gradle-1.0-bin');
    assert.ok(existsSync(join(folder, readdirSync(folder)[0], 'gradle-1.0-bin.zip.ok')));
  });

  await t.test('is done without if it cannot be downloaded', async () => {
    const { code, isInstalled } = await download(`${origin}/missing.zip`, checksum);
    assert.deepEqual({ code, isInstalled }, { code: 0, isInstalled: false });
  });

  await t.test('fails the install if its checksum is wrong', async () => {
    const { code, isInstalled } = await download(url, '0'.repeat(64));
    assert.deepEqual({ code, isInstalled }, { code: 1, isInstalled: false });
  });
});

describe('recognising a build', () => {
  const detected = (...paths) =>
    detect(treeOf(Object.fromEntries(paths.map((path) => [path, '']))), inModule('jvm/a'));

  test('a module is run from the folder of its settings', () => {
    const found = detected('jvm/settings.gradle.kts', 'jvm/a/build.gradle.kts');
    assert.deepEqual(found, { runner: 'gradle', cwd: 'jvm' });
  });

  test('a single project needs no settings', () => {
    assert.deepEqual(detected('jvm/a/build.gradle'), { runner: 'gradle', cwd: 'jvm/a' });
  });

  test('a project that has a pom.xml too stays with Maven', () => {
    assert.equal(detected('build.gradle', 'pom.xml').runner, 'maven');
  });

  test("buildSrc is among the dependency files, and a test's sample build is not", () => {
    const paths = ['buildSrc/src/main/kotlin/Versions.kt', 'src/test/resources/a/build.gradle'];
    assert.deepEqual(paths.map(isDependencyFile), [true, false]);
  });

  test('an install gets the source only if the build reads other files', () => {
    const scripts = [KOTLIN_SCRIPT, "version = file('VERSION').text", "includeBuild 'library'"];
    const needed = scripts.map((text) => gradle.needsSource(treeOf({ 'build.gradle': text })));
    assert.deepEqual(needed, [false, true, true]);
  });
});

describe('a build script that the real fix changed', () => {
  const { withSettingsOf } = settingsFileFor('a/build.gradle');
  const script = (dependency, settings = 'useJUnitPlatform()') =>
    `dependencies {\n  ${dependency}\n}\ntasks.withType(Test) {\n  ${settings}\n}\n`;
  const fix = script("implementation 'a:b:2'");

  test('may have other dependencies and comments', async () => {
    const attempt = `// The tests need this.\n${script("implementation 'a:b:latest.release'")}`;
    assert.equal(await withSettingsOf(attempt, fix), attempt);
  });

  test('is not used if it has other test settings too', async () => {
    const attempt = script("implementation 'a:b:3'", "exclude '**/Slow*'");
    assert.equal(await withSettingsOf(attempt, fix), undefined);
  });

  test('gets a library that the fix added for its tests', async () => {
    const withLibrary = script("testImplementation 'a:b:2'");
    assert.equal(await withSettingsOf(script(''), withLibrary), withLibrary);
  });
});
