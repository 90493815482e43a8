import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { repositoryRoot } from '../../scripts/commands';
import { useWorkbench } from '../journeys/workbench';

const receipt = `ORDER = [
    {"name": "Coffee beans", "unit_price": 12.5, "quantity": 2},
    {"name": "Paper filters", "unit_price": 3.2, "quantity": 1},
]


def line_total(line):
    return line["unitPrice"] * line["quantity"]


def order_total(lines, tax_rate):
    subtotal = sum(line_total(line) for line in lines)
    return round(subtotal * (1 + tax_rate), 2)


print(f"Total: {order_total(ORDER, 0.2):.2f}")
`;
const bench = useWorkbench({
  files: { 'receipt.py': receipt },
  prepare: (folder) => execFileSync('python', ['-m', 'venv', '--without-pip', '.venv'], { cwd: folder }),
  settings: { 'workbench.colorTheme': 'Default Dark Modern' },
});

test("the README's picture is of a real verified fix", async () => {
  const { editor } = bench;
  const sidebar = (await editor.page.locator('.part.sidebar').boundingBox())!;
  await editor.page.mouse.move(sidebar.x + sidebar.width, 300);
  await editor.page.mouse.down();
  await editor.page.mouse.move(540, 300, { steps: 4 });
  await editor.page.mouse.up();
  await editor.openFile('receipt.py');
  await editor.runInTerminal('.venv/bin/python receipt.py');
  await bench.captured(1);
  await bench.debugLatest();
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/Verified/);
  copyFileSync(await editor.screenshot('readme'), path.join(repositoryRoot, 'docs/screenshot.png'));
});
