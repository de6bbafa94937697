"""The joint positions of a walking body.

The feet come first: each is planted on the route and stays there until it swings. The pelvis then
rides as high as both legs allow, and the knees follow by inverse kinematics. So feet neither slide
nor sink, and no bone changes its length.
"""

from dataclasses import dataclass

import numpy as np

from stature.arrays import Floats
from stature.skeleton.joints import Joint, Side, sided
from stature.skeleton.simulation.routes import UP, Route
from stature.skeleton.simulation.traits import Gait, Limbs, Physique

Pose = dict[Joint, Floats]

_TOE_OFF = 0.6
"""The share of a stride for which a foot is on the floor."""
_HEEL_STRIKE_LEAD = 0.21
"""How far ahead of the pelvis a foot lands, as a share of the stride."""
_FOOT_PITCH = ((0.0, 0.1, 0.32, 0.48, 0.62, 0.8, 1.0), (-0.25, 0.0, 0.0, 0.3, 0.95, 0.3, -0.25))
"""Radians of heel above toe, through a stride."""
_STRAIGHTEST_LEG = 0.995


@dataclass(frozen=True)
class Motion:
    """A body that follows a route. A `pace` of 1 is its usual walk and 0 is standing still."""

    body: Physique
    gait: Gait
    route: Route
    pace: float = 1.0

    def pose(self, times: Floats) -> Pose:
        """Every joint at each time, shape (times, 3), on a floor at y = 0."""
        strides = times * self.gait.strides_per_second
        ground, ahead, left = self.route.at(strides * self._stride)
        beat = self.pace * np.cos(2 * np.pi * strides)[:, None]
        sway = self.pace * self.gait.sway * self._leg * np.sin(2 * np.pi * strides)[:, None]

        pose = self._foot(Side.LEFT, strides) | self._foot(Side.RIGHT, strides)
        pose |= self._legs(pose, ground + sway * left, ahead, left, self.gait.twist * beat)
        pose |= self._trunk(pose[Joint.HIP_CENTER], ahead, left)
        for side in Side:
            pose |= self._arm(side, pose[Joint.SHOULDER_CENTER], ahead, left, beat)
        return pose

    @property
    def speed(self) -> float:
        """Metres per second."""
        return self._stride * self.gait.strides_per_second

    @property
    def stance_share(self) -> float:
        return _TOE_OFF

    def step_time(self, side: Side) -> float:
        """Seconds from the other heel's strike to this side's."""
        phase = self.gait.right_step_phase
        return (phase if side is Side.RIGHT else 1 - phase) / self.gait.strides_per_second

    def step_length(self, side: Side) -> float:
        """Metres along the route by which this side's foot lands ahead of the other."""
        return self.speed * self.step_time(side)

    @property
    def _leg(self) -> float:
        return self.body.left.thigh + self.body.left.shank

    @property
    def _stride(self) -> float:
        return self.pace * self.gait.stride * self._leg

    def _side(self, side: Side) -> tuple[Limbs, int]:
        """That side's limbs, and the sign that turns "left" into "outward"."""
        return (self.body.left, 1) if side is Side.LEFT else (self.body.right, -1)

    def _foot(self, side: Side, strides: Floats) -> Pose:
        limbs, outward = self._side(side)
        delay = 0.0 if side is Side.LEFT else self.gait.right_step_phase
        landings, phase = np.divmod(strides - delay, 1)
        swing = np.clip((phase - _TOE_OFF) / (1 - _TOE_OFF), 0, 1)
        carried = swing * swing * (3 - 2 * swing)
        along = (landings + carried + delay + _HEEL_STRIKE_LEAD) * self._stride
        ground, ahead, left = self.route.at(along)

        lift = self.pace * self.gait.foot_lift * self._leg * np.sin(np.pi * swing)[:, None]
        sole = ground + outward * self.gait.stance_width * self._leg * left + lift * UP
        pointing = _turn(ahead, outward * left, self.gait.toe_out)
        slope = np.arcsin(0.028 * self.body.height / limbs.foot)
        flat_ankle = sole + 0.042 * self.body.height * UP
        flat_toe = flat_ankle + limbs.foot * _turn(pointing, -UP, slope)

        # The foot pivots on the ankle as the heel lands, and on the toes as it leaves.
        pitch = self.pace * np.interp(phase, *_FOOT_PITCH)[:, None]
        to_toe = limbs.foot * _turn(pointing, -UP, slope + pitch)
        ankle = np.where(pitch > 0, flat_toe - to_toe, flat_ankle)
        return dict(zip(sided(side, "ankle", "foot"), (ankle, ankle + to_toe), strict=True))

    def _legs(self, feet: Pose, ground: Floats, ahead: Floats, left: Floats, twist: Floats) -> Pose:
        below_hips, highest = {}, []
        for side in Side:
            limbs, outward = self._side(side)
            below_hips[side] = ground + outward * limbs.hip * _turn(left, ahead, twist)
            to_ankle = feet[Joint.on(side, "ankle")] - below_hips[side]
            reach = _STRAIGHTEST_LEG * (limbs.thigh + limbs.shank)
            rise = np.sqrt(reach**2 - to_ankle[:, 0] ** 2 - to_ankle[:, 2] ** 2)
            highest.append(to_ankle[:, 1] + rise)
        # A soft minimum, so that weight passes from leg to leg without a jolt.
        softness = 0.012 * self._leg
        height = -softness * np.logaddexp(-highest[0] / softness, -highest[1] / softness)[:, None]

        pose = {Joint.HIP_CENTER: ground + (height + 0.015 * self.body.height) * UP}
        for side in Side:
            hip, knee, ankle = sided(side, "hip", "knee", "ankle")
            pose[hip] = below_hips[side] + height * UP
            pose[knee] = _bend_knee(pose[hip], feet[ankle], ahead, self._side(side)[0])
        return pose

    def _trunk(self, pelvis: Floats, ahead: Floats, left: Floats) -> Pose:
        trunk, lean = self.body.trunk, self.gait.lean
        spine = pelvis + trunk.lower_spine * _turn(UP, ahead, lean / 2)
        top = spine + trunk.upper_spine * _turn(UP, ahead, lean)
        head = top + trunk.neck * _turn(UP, ahead, 2 * lean)
        face = 0.05 * self.body.height
        pose = {
            Joint.SPINE: spine,
            Joint.CHEST: (spine + top) / 2,
            Joint.SHOULDER_CENTER: top,
            Joint.NECK: top + 0.35 * trunk.neck * _turn(UP, ahead, lean),
            Joint.HEAD: head,
            Joint.NOSE: head + 1.2 * face * ahead,
        }
        for side in Side:
            outward = self._side(side)[1] * left
            pose[Joint.on(side, "eye")] = head + face * (ahead + 0.4 * outward + 0.35 * UP)
            pose[Joint.on(side, "ear")] = head + face * (0.9 * outward + 0.2 * UP)
        return pose

    def _arm(self, side: Side, top: Floats, ahead: Floats, left: Floats, beat: Floats) -> Pose:
        limbs, outward = self._side(side)
        gait = self.gait
        # Shoulders and arms move against the leg of their own side.
        across = outward * _turn(left, ahead, -gait.twist * beat)
        swing = -outward * beat * (gait.left_arm_swing if outward > 0 else gait.right_arm_swing)
        bend = gait.elbow_bend + 0.6 * np.logaddexp(0, 8 * swing) / 8
        hanging = _turn(-UP, outward * left, gait.arm_spread)
        along_forearm = _turn(hanging, ahead, swing + bend - 0.08)

        shoulder = top + limbs.shoulder * across - self.body.trunk.shoulder_drop * UP
        elbow = shoulder + limbs.upper_arm * _turn(hanging, ahead, swing - 0.08)
        wrist = elbow + limbs.forearm * along_forearm
        hand = wrist + limbs.hand * along_forearm
        parts = {
            "clavicle": top + 0.2 * (shoulder - top),
            "shoulder": shoulder,
            "elbow": elbow,
            "wrist": wrist,
            "hand": hand,
            "hand_tip": hand + 0.8 * limbs.hand * along_forearm,
            "thumb": hand + 0.5 * limbs.hand * ahead,
        }
        return {Joint.on(side, part): position for part, position in parts.items()}


def _turn(direction: Floats, toward: Floats, angle: Floats | float) -> Floats:
    """Rotate a unit vector toward another that is at right angles to it."""
    return np.asarray(np.cos(angle) * direction + np.sin(angle) * toward)


def _bend_knee(hip: Floats, ankle: Floats, ahead: Floats, limbs: Limbs) -> Floats:
    span = np.linalg.norm(ankle - hip, axis=1, keepdims=True)
    down = (ankle - hip) / span
    forward = ahead - down * np.sum(ahead * down, axis=1, keepdims=True)
    forward /= np.linalg.norm(forward, axis=1, keepdims=True)
    cosine = (limbs.thigh**2 + span**2 - limbs.shank**2) / (2 * limbs.thigh * span)
    return hip + limbs.thigh * _turn(down, forward, np.arccos(np.clip(cosine, -1, 1)))
