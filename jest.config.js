module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: ['<rootDir>/test/lab/'],
  transform: { '\\.ts$': ['ts-jest', { diagnostics: false }] },
  // Only to end a hung run: a busy machine must not fail a test.
  testTimeout: 300_000,
  moduleNameMapper: { '^cdktf-placement$': '<rootDir>/lib' },
};
