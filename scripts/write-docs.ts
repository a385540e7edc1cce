import { writeFileSync } from 'node:fs';
import { apiReference } from './api-reference';
import { publicApi } from './public-api';
import { ruleCatalogue } from './rule-catalogue';

writeFileSync('docs/rules.md', ruleCatalogue());
writeFileSync('docs/api.md', apiReference(publicApi()));
