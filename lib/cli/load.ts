import { holdsNothingToJudge, type Inventory } from '../model/inventory';
import type { NodeList } from '../model/node';
import { displayName, STANDARD_INPUT } from '../readers/files';
import { InputError } from '../readers/input-error';
import { readInputs } from '../readers/inputs';
import { readNodeFile } from '../readers/node-list';

/** Reads what both commands take. Input with nothing to judge is an error, so that a wrong path cannot pass. */
export async function load(
  paths: readonly string[],
  nodes: string | undefined,
): Promise<{ inventories: Inventory[]; nodeList?: NodeList }> {
  if (nodes === STANDARD_INPUT && paths.includes(STANDARD_INPUT)) {
    throw new InputError(displayName(nodes), 'can hold the input or the nodes, not both.');
  }
  const inventories = await readInputs(paths);
  if (holdsNothingToJudge(inventories)) {
    const [remark] = inventories.flatMap(({ remarks }) => remarks);
    const hint = remark ? ` ${remark.source.address}: ${remark.message} ${remark.fix}` : '';
    throw new InputError(
      paths.map(displayName).join(', '),
      `holds no workload and no Fargate profile, so nothing was judged.${hint}`,
    );
  }
  return { inventories, nodeList: nodes === undefined ? undefined : await readNodeFile(nodes) };
}
