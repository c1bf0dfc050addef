// Selecting by id, compile failures and modules, with the real Maven.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { MAVEN } from '../../adapters/ecosystems/java/java.ts';
import { needs } from '../rig/cli.ts';
import { scratch } from '../rig/repo.ts';
import { assertExecuted, executed, Project } from '../rig/runner-project.ts';

const named = (group, name, version) =>
  `<groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>`;
const dependency = (...name) =>
  `<dependencies><dependency>${named(...name)}</dependency></dependencies>`;
const pom = (name, rest) =>
  `<project><modelVersion>4.0.0</modelVersion>${named('calc', name, 1)}${rest}</project>`;
const PARENT = `<parent>${named('calc', 'parent', 1)}</parent>`;

function parentPom(surefire, junit) {
  const plugin = named('org.apache.maven.plugins', 'maven-surefire-plugin', surefire);
  const rest = `<packaging>pom</packaging><modules><module>a</module><module>b</module></modules>
    <properties><maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target></properties>
    ${dependency(...junit)}<build><plugins><plugin>${plugin}</plugin></plugins></build>`;
  return pom('parent', rest);
}

const JUNIT_5 = {
  parent: parentPom('3.2.5', ['org.junit.jupiter', 'junit-jupiter', '5.10.2']),
  imports: 'import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;',
  special: `class SpecialTest {
    @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = 1) void each(int n) {}
    @Test void other() {}
    @Nested class Inner { @Test void inside() {} @Test void other() {} }
  }`,
  ids: ['calc.SpecialTest::each(int)[1]', 'calc.SpecialTest$Inner::inside'],
};

const JUNIT_4 = {
  parent: parentPom('2.22.2', ['junit', 'junit', '4.13.2']),
  imports: 'import org.junit.*; import org.junit.runners.*;',
  special: `@org.junit.runner.RunWith(Parameterized.class) public class SpecialTest {
    @Parameterized.Parameters public static Object[] data() { return new Object[] {1}; }
    @Parameterized.Parameter public int number;
    @Test public void each() {}
    @Test public void other() {}
  }`,
  ids: ['calc.SpecialTest::each[0]'],
};

const FIRST = 'a/src/test/java/calc/FirstTest.java';
const SECOND = 'b/src/test/java/calc/SecondTest.java';

function source({ imports }, name, body = '') {
  return `package calc; ${imports}
    public class ${name} { @Test public void one() { ${body} } @Test public void oneMore() {} }`;
}

/** Module b depends on module a. */
async function installed(kind) {
  const files = {
    'pom.xml': kind.parent,
    'a/pom.xml': pom('a', PARENT),
    'b/pom.xml': pom('b', PARENT + dependency('calc', 'a', 1)),
    'a/src/test/java/calc/SpecialTest.java': `package calc; ${kind.imports} ${kind.special}`,
    [FIRST]: source(kind, 'FirstTest'),
    [SECOND]: source(kind, 'SecondTest'),
  };
  const MAVEN_OPTS = `-Dmaven.repo.local=${scratch('maven-')} -XX:TieredStopAtLevel=1`;
  const project = new Project('maven', files, { env: { MAVEN_OPTS } });
  await project.install(`${MAVEN} test`);
  return project;
}

function testIds(t, project, kind) {
  return t.test('only the tests with the given ids run', async () => {
    const ids = [...kind.ids, 'calc.SecondTest::one'];
    assertExecuted(await project.run({ ids }), ids);
  });
}

describe('maven', { ...needs('mvn'), concurrency: 2 }, () => {
  test('with JUnit 5 and Surefire 3', { concurrency: 1 }, async (t) => {
    const project = await installed(JUNIT_5);
    await testIds(t, project, JUNIT_5);
    const failing = { [FIRST]: source(JUNIT_5, 'FirstTest', 'Assertions.fail();') };

    await t.test('a module runs though one that it depends on has a failing test', async () => {
      assert.ok(executed(await project.runWith(failing)).includes('calc.SecondTest::one'));
    });

    const report = await project.runWith({ ...failing, [SECOND]: 'class {' });
    await t.test('code that does not compile is reported, even beside a failing test', () => {
      assert.equal(report.compileFailed, true, report.output);
    });

    await t.test('the module that does not compile is named', () => {
      assert.deepEqual(report.unloaded, ['b'], report.output);
    });

    await t.test('a test cannot print that the build failed', async () => {
      const body = 'System.out.println("[ERROR] COMPILATION ERROR"); System.exit(97);';
      const crashed = await project.runWith({ [FIRST]: source(JUNIT_5, 'FirstTest', body) });
      assert.equal(crashed.compileFailed, false);
    });
  });

  test('with JUnit 4 and Surefire 2', { concurrency: 1 }, async (t) => {
    const project = await installed(JUNIT_4);
    await testIds(t, project, JUNIT_4);
    const exits = source(JUNIT_4, 'SecondTest', 'System.exit(0);');
    const report = await project.runWith({ [SECOND]: exits });

    await t.test('a crash is not ignored as failing tests are', () => {
      assert.equal(report.broken, true, report.output);
    });

    await t.test('the class that crashed is named', () => {
      assert.deepEqual(report.unloaded, ['calc.SecondTest'], report.output);
    });
  });
});
