// Settings and their schemas.
export { loadConfig } from '../../shared/config/load.ts';
export { modelSchema, type ModelOptions } from '../../shared/config/model-schema.ts';
export { pluginSchema, type PluginConfig, type PluginSettings } from '../../shared/config/plugin-schema.ts';
export { configSchema, type Config, withDefaults } from '../../shared/config/schema.ts';
