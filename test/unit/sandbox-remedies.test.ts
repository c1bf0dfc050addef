import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  describeBubblewrapRefusal,
  describeNoBubblewrap,
  describeSilentEngine,
} from '../../adapters/sandbox/remedies.ts';

const LINUX = { platform: 'linux', distributions: [] };
const UBUNTU = { ...LINUX, distributions: ['ubuntu', 'debian'] };
const FEDORA = { ...LINUX, distributions: ['fedora'] };
const WSL = { ...UBUNTU, isWsl: true };
const CONTAINER = { ...UBUNTU, isContainer: true, isRoot: true };
const MAC = { platform: 'darwin', distributions: [] };

test("a missing bubblewrap comes with the machine's own way to get a sandbox", () => {
  assert.match(describeNoBubblewrap(UBUNTU), /"sudo apt-get install bubblewrap"/);
  assert.match(describeNoBubblewrap(FEDORA), /"sudo dnf install bubblewrap"/);
  assert.match(describeNoBubblewrap(CONTAINER), /"apt-get install bubblewrap"/);
  assert.match(describeNoBubblewrap(LINUX), /Install the package bubblewrap/);
  assert.match(describeNoBubblewrap(MAC), /only on Linux. Install Docker Desktop/);
  assert.match(describeNoBubblewrap({ platform: 'win32' }), /WSL 2/);
});

test("AppArmor's profile is offered only where it can be loaded", () => {
  const remedyOn = (machine) =>
    describeBubblewrapRefusal('bwrap: loopback: Failed RTM_NEWADDR', machine);
  assert.match(remedyOn(UBUNTU), /RTM_NEWADDR.*AppArmor.*sudo apt-get install apparmor-profiles/);
  assert.match(remedyOn(UBUNTU), /apparmor_parser -r \/etc\/apparmor.d\/bwrap-userns-restrict/);
  assert.match(remedyOn(FEDORA), /Allow unprivileged user namespaces/);
  assert.match(remedyOn(CONTAINER), /This container must allow/);
  assert.match(remedyOn(WSL), /WSL 2/);
});

test('an engine that is installed is to be started, in the way of the machine', () => {
  assert.match(describeSilentEngine('docker', '', MAC), /Start Docker Desktop/);
  assert.match(describeSilentEngine('docker', '', WSL), /WSL integration/);
  assert.match(describeSilentEngine('docker', '', FEDORA), /sudo systemctl start docker/);
  assert.match(describeSilentEngine('docker', 'permission denied', UBUNTU), /usermod -aG docker/);
  assert.match(describeSilentEngine('podman', '', MAC), /podman machine start/);
});
