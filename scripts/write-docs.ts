import { writeFileSync } from 'node:fs';
import { ruleCatalogue } from './rule-catalogue';

writeFileSync('docs/rules.md', ruleCatalogue());
