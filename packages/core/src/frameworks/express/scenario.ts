export const EXPRESS = 'express';
