import { ANSWER } from './answer.ts';
import { BASE } from './base.ts';
import { TABLES } from './tables.ts';
import { VIEWS } from './views.ts';
import { WHY } from './why.ts';

export const STYLE = BASE + ANSWER + WHY + TABLES + VIEWS;
