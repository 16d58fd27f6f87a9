export * from '../../core/wording.ts';
