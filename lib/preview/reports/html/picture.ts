import { counted } from '../../../model/wording';
import { type FilledNode, type FilledZone, zoneLabel } from '../layout';
import { type Markup, markup } from './markup';

/** More pods than this in one place are a number. */
const MOST_DOTS = 12;
/** In a larger zone, the nodes with nothing to show are a number. */
const MOST_NODES = 6;
/** Nodes with longer names get a line each. */
const LONGEST_SHORT_NAME = 10;

/** One run of one workload: a column for each zone, and one for the pods that have no place. */
export function picture(zones: readonly FilledZone[], pending: number): Markup {
  const waiting = pending > 0 && column('Pending', counted(pending, 'pod'), 'waiting', dots(pending));
  return markup`<div class="zones">${zones.map(zoneColumn)}${waiting}</div>`;
}

export function column(name: string, status: string, look: string, content: Markup): Markup {
  return markup`<div class="zone ${look}"><p class="head"><b>${name}</b> <span>${status}</span></p>${content}</div>`;
}

export function nodeBox(name: string, look: string, content: Markup): Markup {
  return markup`<li class="node ${look}"><span class="name">${name}</span>${content}</li>`;
}

export function podsStatus(pods: number): string {
  return pods === 0 ? 'empty' : counted(pods, 'pod');
}

function zoneColumn(zone: FilledZone): Markup {
  const { pods, isLost, nodes } = zone;
  const status = isLost ? `lost${pods > 0 ? `, with ${counted(pods, 'pod')}` : ''}` : podsStatus(pods);
  const look = isLost ? 'out' : pods === 0 ? 'empty' : '';
  return column(zoneLabel(zone), status, look, nodes.length === 0 ? dots(pods) : nodeList(nodes));
}

function nodeList(nodes: readonly FilledNode[]): Markup {
  const shown = nodes.length <= MOST_NODES ? nodes : nodes.filter(({ pods, isDrained }) => pods > 0 || isDrained);
  const boxes = shown.map(({ name, pods, isDrained }) =>
    nodeBox(
      name,
      isDrained ? 'out' : pods === 0 ? 'idle' : '',
      markup`${isDrained && markup`<em>drained</em>`}${dots(pods)}`,
    ),
  );
  const hidden = nodes.length - shown.length;
  const rest = hidden > 0 && markup`<p class="rest">${counted(hidden, 'node')} without its pods</p>`;
  const isLong = nodes.some(({ name }) => name.length > LONGEST_SHORT_NAME);
  return markup`${boxes.length > 0 && markup`<ul class="nodes${isLong && ' long'}">${boxes}</ul>`}${rest}`;
}

function dots(pods: number): Markup {
  if (pods === 0) return markup``;
  const drawn = pods > MOST_DOTS ? markup`<i></i>× ${pods}` : Array.from({ length: pods }, () => markup`<i></i>`);
  return markup`<span class="pods" role="img" aria-label="${counted(pods, 'pod')}">${drawn}</span>`;
}
